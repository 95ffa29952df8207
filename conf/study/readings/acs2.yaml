# The readings of ACS2.
question: How much do our readings of Butz and Stolzmann (2002) change ACS2's populations?
env: maze4
algorithm: acs2
algorithm.epsilon: 1
protocol: continuous
metric: classifiers
seeds: 60
arms:
  acs2: {}
  every_change: {algorithm.corrected_child: changed}
  one_equal_child: {algorithm.equal_children: one}
  biased: {algorithm.exploration_bias: 0.5}
claims:
  corrected_child: {says: What a corrected child specifies matters little., same: [every_change, acs2], margin: 23}
  equal_children: {says: It matters little whether equal children both enter., same: [one_equal_child, acs2], margin: 23}
  exploration_bias:
    {says: The bias of exploration matters little., same: [biased, acs2], margin: 23,
     note: The bias is a mechanism of its own and changes which moves are tried.}
