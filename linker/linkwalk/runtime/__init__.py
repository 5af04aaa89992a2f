"""What the process runs on: time, cores, compilation, its folders and its terminal."""
