"""What the demo, the benchmarks and the test drivers share."""
