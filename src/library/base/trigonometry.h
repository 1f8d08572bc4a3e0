/* Angles in radians, from correctly rounded operations alone. The C library's functions differ in
 * their last digit from one system to the next. */
#ifndef BASE_TRIGONOMETRY_H
#define BASE_TRIGONOMETRY_H

#define PI 3.14159265358979323846
#define DEGREE (PI / 180)

double sine(double angle);
double cosine(double angle);

/* Of a number from 0 to 1. */
double arcsine(double number);

/* As atan2 does, from -pi to pi. It is 0 if both are. */
double arctangent(double y, double x);

#endif
