"""What each lesson's checks know: the cases, the finished versions and the usual mistakes."""
