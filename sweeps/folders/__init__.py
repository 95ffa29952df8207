"""Work on whole result folders, which computes no run."""
