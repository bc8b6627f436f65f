"""What the commands and the page's views share."""
