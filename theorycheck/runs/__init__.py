"""Running a paper's claims and studies, on one machine or a cluster, and storing the results."""
