"""Where artifacts live, their manifests, and what is stale."""
