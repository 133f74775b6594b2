"""Classes of functions and of convex sets. A finite table stands for one member."""
