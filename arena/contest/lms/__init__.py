"""The files of Canvas, Moodle and other learning management systems. No database."""
