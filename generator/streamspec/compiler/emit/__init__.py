"""Views of a checked spec, and the templates that arrange them as code, tests and pages."""
