"""Files on a disk or in S3, behind one interface. Nothing here knows what a result is."""
