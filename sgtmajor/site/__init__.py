"""Pages and operations that span the apps."""
