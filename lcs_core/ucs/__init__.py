"""UCS, the supervised classifier system. Its population, GA, subsumption and deletion are those of XCS."""
