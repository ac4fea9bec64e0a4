"""Teaching places on a device, and the file that keeps them."""
