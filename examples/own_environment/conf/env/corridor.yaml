_target_: corridor.Corridor
length: 8
