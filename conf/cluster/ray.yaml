# A private Ray on this machine
kind: ray
