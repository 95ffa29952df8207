# One run after another, without Ray
kind: serial
