"""Running a long job on threads or a cluster, while it is reported, saved and can be stopped."""
