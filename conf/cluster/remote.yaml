# A Ray cluster that is already running: cluster=remote cluster.address=HOST:PORT
kind: remote
