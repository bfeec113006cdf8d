"""What has changed in a pitcher lately, against his own norm."""
