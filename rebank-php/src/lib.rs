//! Turns the output of PHP, PHPUnit and phpcs into records.
