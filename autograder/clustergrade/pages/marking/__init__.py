"""`clustergrade mark`: a local page for marking prose and clearing flags."""
