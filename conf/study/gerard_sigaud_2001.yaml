# The claims of Gérard and Sigaud's paper on YACS with generalization, at its parameters.
question: Does YACS behave as Gérard and Sigaud (2001) report?
note: >-
  The sizes of YACS's models are no independent confirmation. The paper leaves details open, and our readings of them
  were chosen for their agreement with its figures. ACS2, the successor of ACS, stands in for it. Both walk at random.
env: [maze4, maze6]
env.irrelevant_bits: [0, 2]
protocol: continuous
metric: classifiers
seeds: 100
arms:
  generalizing: {algorithm: yacs}
  not_generalizing: {algorithm: yacs, algorithm.generalization: false}
  short_traces: {algorithm: yacs, algorithm.trace_length: 3, env: maze4, env.irrelevant_bits: 0}
  acs2: {algorithm: acs2, algorithm.epsilon: 1, seeds: 30}
claims:
  maze4_transitions:
    says: "Maze4: transitions"
    source: Gérard and Sigaud, section 5.1
    env: maze4
    env.irrelevant_bits: 0
    exact: transitions
    value: 208
  maze4_blocked:
    says: "Maze4: blocked moves"
    source: Gérard and Sigaud, section 5.1
    env: maze4
    env.irrelevant_bits: 0
    exact: blocked_moves
    value: 93
  maze6_transitions:
    says: "Maze6: transitions"
    source: Gérard and Sigaud, section 5.1
    env: maze6
    env.irrelevant_bits: 0
    exact: transitions
    value: 288
  maze6_blocked:
    says: "Maze6: blocked moves"
    source: Gérard and Sigaud, section 5.1
    env: maze6
    env.irrelevant_bits: 0
    exact: blocked_moves
    value: 135
  maze4_with:
    says: "Maze4: classifiers with generalization"
    source: Gérard and Sigaud, Fig. 4
    arm: generalizing
    env: maze4
    env.irrelevant_bits: 0
    value: 123
    of_runs: 10
  maze4_without:
    says: "Maze4: classifiers without generalization"
    source: Gérard and Sigaud, Fig. 4
    arm: not_generalizing
    env: maze4
    env.irrelevant_bits: 0
    value: 127.3
    of_runs: 10
  maze4_knowledge:
    says: "Maze4: final knowledge"
    source: Gérard and Sigaud, Fig. 4
    arm: generalizing
    env: maze4
    env.irrelevant_bits: 0
    metric: knowledge
    value: 1
    of_runs: 10
  maze6_with:
    says: "Maze6: classifiers with generalization"
    source: Gérard and Sigaud, Fig. 5
    arm: generalizing
    env: maze6
    env.irrelevant_bits: 0
    value: 161
    of_runs: 10
  maze6_without:
    says: "Maze6: classifiers without generalization"
    source: Gérard and Sigaud, Fig. 5
    arm: not_generalizing
    env: maze6
    env.irrelevant_bits: 0
    value: 164.1
    of_runs: 10
  maze6_knowledge:
    says: "Maze6: final knowledge"
    source: Gérard and Sigaud, Fig. 5
    arm: generalizing
    env: maze6
    env.irrelevant_bits: 0
    metric: knowledge
    value: 1
    of_runs: 10
  maze4_bits_with:
    says: "Maze4 + 2 irrelevant bits: classifiers with generalization"
    source: Gérard and Sigaud, Fig. 6
    arm: generalizing
    env: maze4
    env.irrelevant_bits: 2
    value: 123
    of_runs: 10
  maze4_bits_without:
    says: "Maze4 + 2 irrelevant bits: classifiers without generalization"
    source: Gérard and Sigaud, Fig. 6
    arm: not_generalizing
    env: maze4
    env.irrelevant_bits: 2
    value: 132.1
    of_runs: 10
  maze4_bits_knowledge:
    says: "Maze4 + 2 irrelevant bits: final knowledge"
    source: Gérard and Sigaud, Fig. 6
    arm: generalizing
    env: maze4
    env.irrelevant_bits: 2
    metric: knowledge
    value: 1
    of_runs: 10
  maze6_bits_with:
    says: "Maze6 + 2 irrelevant bits: classifiers with generalization"
    source: Gérard and Sigaud, Fig. 7
    arm: generalizing
    env: maze6
    env.irrelevant_bits: 2
    value: 161
    of_runs: 10
  maze6_bits_without:
    says: "Maze6 + 2 irrelevant bits: classifiers without generalization"
    source: Gérard and Sigaud, Fig. 7
    arm: not_generalizing
    env: maze6
    env.irrelevant_bits: 2
    value: 168.6
    of_runs: 10
  maze6_bits_knowledge:
    says: "Maze6 + 2 irrelevant bits: final knowledge"
    source: Gérard and Sigaud, Fig. 7
    arm: generalizing
    env: maze6
    env.irrelevant_bits: 2
    metric: knowledge
    value: 1
    of_runs: 10
  maze4_bits_add:
    says: "Maze4: irrelevant bits add classifiers without generalization"
    source: Gérard and Sigaud, section 5.2
    more: {arm: not_generalizing, env.irrelevant_bits: 2}
    than: {arm: not_generalizing, env.irrelevant_bits: 0}
    env: maze4
  maze6_bits_add:
    says: "Maze6: irrelevant bits add classifiers without generalization"
    source: Gérard and Sigaud, section 5.2
    more: {arm: not_generalizing, env.irrelevant_bits: 2}
    than: {arm: not_generalizing, env.irrelevant_bits: 0}
    env: maze6
  trace_faster:
    says: "Maze4: m = 3 converges faster (steps to full knowledge)"
    source: Gérard and Sigaud, section 5.2
    less: short_traces
    than: generalizing
    env: maze4
    env.irrelevant_bits: 0
    curve: knowledge
    time_to: 1
    stay: true
  trace_peak:
    says: "Maze4: m = 3 peaks higher (classifiers)"
    source: Gérard and Sigaud, section 5.2
    more: short_traces
    than: generalizing
    env: maze4
    env.irrelevant_bits: 0
    metric: peak_classifiers
    note: The mean of the curves does peak higher, and the paper may have seen that.
  generalization_time:
    says: "Maze4: steps that generalization adds to full knowledge"
    source: Gérard and Sigaud, section 5.2
    more: generalizing
    than: not_generalizing
    env: maze4
    env.irrelevant_bits: 0
    curve: knowledge
    time_to: 1
    stay: true
    published: few
    untested: The text gives no number.
  maze6_time:
    says: Steps that Maze6 adds to Maze4's for full knowledge
    source: Gérard and Sigaud, section 5.2
    more: {arm: generalizing, env: maze6}
    than: {arm: generalizing, env: maze4}
    env.irrelevant_bits: 0
    curve: knowledge
    time_to: 1
    stay: true
    published: few
    untested: The text gives no number.
  maze4_acs_size:
    says: "Maze4: YACS has fewer classifiers than ACS2"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: acs2
    env: maze4
    env.irrelevant_bits: 0
  maze4_acs_time:
    says: "Maze4: YACS's steps to full knowledge, less ACS2's"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: {arm: acs2, curve: reliable_knowledge}
    env: maze4
    env.irrelevant_bits: 0
    curve: knowledge
    time_to: 1
    stay: true
    published: no claim
    untested: The paper compares only the sizes.
  maze6_acs_size:
    says: "Maze6: YACS has fewer classifiers than ACS2"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: acs2
    env: maze6
    env.irrelevant_bits: 0
  maze6_acs_time:
    says: "Maze6: YACS's steps to full knowledge, less ACS2's"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: {arm: acs2, curve: reliable_knowledge}
    env: maze6
    env.irrelevant_bits: 0
    curve: knowledge
    time_to: 1
    stay: true
    published: no claim
    untested: The paper compares only the sizes.
  maze4_bits_acs_size:
    says: "Maze4 + 2 irrelevant bits: YACS has fewer classifiers than ACS2"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: acs2
    env: maze4
    env.irrelevant_bits: 2
  maze4_bits_acs_time:
    says: "Maze4 + 2 irrelevant bits: YACS's steps to full knowledge, less ACS2's"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: {arm: acs2, curve: reliable_knowledge}
    env: maze4
    env.irrelevant_bits: 2
    curve: knowledge
    time_to: 1
    stay: true
    published: no claim
    untested: The paper compares only the sizes.
  maze6_bits_acs_size:
    says: "Maze6 + 2 irrelevant bits: YACS has fewer classifiers than ACS2"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: acs2
    env: maze6
    env.irrelevant_bits: 2
  maze6_bits_acs_time:
    says: "Maze6 + 2 irrelevant bits: YACS's steps to full knowledge, less ACS2's"
    source: Gérard and Sigaud, section 5.2
    less: generalizing
    than: {arm: acs2, curve: reliable_knowledge}
    env: maze6
    env.irrelevant_bits: 2
    curve: knowledge
    time_to: 1
    stay: true
    published: no claim
    untested: The paper compares only the sizes.
outputs:
  gerard_sigaud_fig4:
    {figure: curves, curves: [classifiers, knowledge], arms: [generalizing, not_generalizing], env: maze4, env.irrelevant_bits: 0}
  gerard_sigaud_fig5:
    {figure: curves, curves: [classifiers, knowledge], arms: [generalizing, not_generalizing], env: maze6, env.irrelevant_bits: 0}
  gerard_sigaud_fig6:
    {figure: curves, curves: [classifiers, knowledge], arms: [generalizing, not_generalizing], env: maze4, env.irrelevant_bits: 2}
  gerard_sigaud_fig7:
    {figure: curves, curves: [classifiers, knowledge], arms: [generalizing, not_generalizing], env: maze6, env.irrelevant_bits: 2}
