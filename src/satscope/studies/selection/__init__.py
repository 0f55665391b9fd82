"""Algorithm selection: scenarios, selectors, their validation and their scores."""
