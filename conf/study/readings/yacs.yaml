# The readings of YACS.
question: How much do our readings of Gérard and Sigaud (2001) change YACS's results?
env: maze4
algorithm: yacs
seeds: 50
arms:
  yacs: {}
  any_splits: {algorithm.split_when: any}
  containment: {algorithm.pruning: containment}
  overlap: {algorithm.pruning: overlap}
  yacs_plain: {algorithm.generalization: false}
  any_splits_plain: {algorithm.generalization: false, algorithm.split_when: any}
claims:
  split_when: {says: The moment of splitting matters little., same: [any_splits, yacs], margin: 6}
  split_when_plain:
    {says: Nor does it without generalization., same: [any_splits_plain, yacs_plain], margin: 6,
     note: The other reading splits sooner and nothing merges the parts again.}
  pruning_containment: {says: Pruning by containment changes little., same: [containment, yacs], margin: 6}
  pruning_overlap: {says: Pruning by overlap changes little., same: [overlap, yacs], margin: 6}
