/* The number of elements in an array. */
#ifndef STRESS_COUNT_H
#define STRESS_COUNT_H

#define COUNT(array) (sizeof(array) / sizeof *(array))

#endif
