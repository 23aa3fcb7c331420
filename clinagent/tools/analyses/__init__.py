"""What `analyze_trials` can do: built-in `counts`, model-written `code`, and `pictures`."""
