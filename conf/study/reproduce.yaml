# Both papers. `lcs reproduce` runs this.
question: Do ZCS and YACS behave as their papers report?
studies: [wilson_1994, gerard_sigaud_2001]
