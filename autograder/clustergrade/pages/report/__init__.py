"""`clustergrade report`: what a class understood, on one page."""
