"""What two or more screens draw with. Lists and pages draw only the lines that are on screen."""
