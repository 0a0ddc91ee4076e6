#pragma once
#include <stdlib.h>
#include <stdio.h>
#define TUNE(name, value) (__extension__({ static double v_; static int h_; if (!h_) { const char *t_ = getenv("T_" name); v_ = t_ ? atof(t_) : (value); h_ = 1; } v_; }))
