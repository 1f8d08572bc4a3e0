#include "base/trigonometry.h"

#include "base/common.h"

#include <math.h>

enum { TERMS = 11, HALVINGS = 3 };

double sine(double angle) {
    double turns = round(angle / PI), rest = angle - turns * PI, sum = 1;
    for (int n = 2 * TERMS; n > 0; n -= 2)
        sum = 1 - sum * rest * rest / (n * (n + 1));
    return fmod(turns, 2) != 0 ? -rest * sum : rest * sum;
}

double cosine(double angle) {
    return sine(PI / 2 - fabs(angle));
}

/* The angle is halved until the series of the arctangent is short. */
double arcsine(double number) {
    double tangent = number / (1 + sqrt(1 - number * number)), sum = 0;
    for (int i = 1; i < HALVINGS; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    UNROLL
    for (int n = 2 * TERMS + 1; n > 0; n -= 2)
        sum = 1.0 / n - sum * tangent * tangent;
    return tangent * sum * (1 << HALVINGS);
}

double arctangent(double y, double x) {
    double length = sqrt(x * x + y * y);
    if (length == 0)
        return 0;
    double angle =
        fabs(y) <= fabs(x) ? arcsine(fabs(y) / length) : PI / 2 - arcsine(fabs(x) / length);
    if (x < 0)
        angle = PI - angle;
    return y < 0 ? -angle : angle;
}
