"""The service under load, faults and input past its limits."""
