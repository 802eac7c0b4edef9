; With this layout a `getelementptr` over `i8` would not count bytes.
target datalayout = "e-i8:32" ; error: `i8:32` makes no sense
