# Plain worker processes on this machine
kind: local
