# A private Ray on this machine
kind: local
