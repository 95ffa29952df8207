# How much each reading of an unclear passage changes the results, for all four algorithms.
question: How much do our readings of unclear passages change the results?
note: Each claim is that the other reading changes little. Its margin is about a twentieth of the result with ours.
studies: [readings/zcs, readings/yacs, readings/xcs, readings/acs2]
