"""The public functions, which open a database and call the packages below."""
