"""What every API view shares: parsing, errors, pagination and the schema."""
