module sha1dc

go 1.22
