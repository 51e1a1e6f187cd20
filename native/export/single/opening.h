/* SHA-1 with collision detection, in one file. It takes the place of the sha1collisiondetection
 * library, and sha1dc-fast.h has its interface.
 *
 * Compile it as C99 with GNU extensions, or as C11, and with -O2 for speed. It needs no -m flag:
 * each function names its own instruction sets, and the CPU is asked at run time. It allocates
 * nothing. A call uses up to 36 KiB of stack when optimized.
 *
 *
 * THE METHOD
 *
 * Every known practical attack on SHA-1 follows one of 32 disturbance vectors (DVs). Given one
 * block of such an attack and its DV, the block that it collides with can be computed. So a block
 * is an attack if, for some DV, that partner reaches the same chaining value. This test is called
 * recompression. An attack must also meet 7 to 15 "unavoidable bit conditions" (UBCs) for its DV,
 * each of the form "these two bits of the message schedule are equal" or "differ". They rule out
 * nearly every DV of an innocent block. Method and conditions are those of Marc Stevens and Dan
 * Shumow, "Speeding up detection of SHA-1 collision attacks using unavoidable attack conditions"
 * (2017), and so are the verdicts.
 *
 * What differs here is the order of the work:
 *   1. The block is compressed, with SHA instructions or vectors where the CPU has them.
 *   2. The *prefix* tests the most useful conditions, in groups of many at once and without a
 *      branch, on execution units that the compression leaves idle.
 *   3. The *tail* tests the other conditions from a table, for the few DVs that are still alive.
 *   4. DVs that pass both wait in a queue, and are recompressed several at once.
 *
 *
 * THE PLAN
 *
 * A *plan* says which conditions form the prefix. A *kernel* is a plan compiled for one compression
 * function and one instruction set, and is named COMPRESSION+ISA@GROUPS. The plan changes only the
 * speed. The first kernel of a list that the CPU can run is used. The last column has the share of
 * random blocks that enter the tail.
 *
 * {{kernels}}
 *
 * Search for "Kernel " to find their code. There each group names its conditions and DVs: W44[29]
 * is bit 29 of schedule word 44, and I(K,b) and II(K,b) are the DVs in Stephane Manuel's notation.
 *
 *
 * HOW TO MAKE IT AGAIN
 *
 * With sha1scope {{version}}, whose solver derives the plans from the table of conditions:
 *   {{command}}
 *
 * Do not edit it. It is the source that sha1scope compiles and times, joined into one file. After a
 * part for every CPU comes one for each architecture. Within a part, "====" begins what was a file,
 * and "----" a template that it included. Only the prefix of the core's names is changed.
 *
 *
 * HOW IT WAS TESTED
 *
 * The tests of sha1scope compare each shipped kernel's surviving DVs with those of
 * sha1collisiondetection, plant an attack for each of the 32 DVs, and check the public collisions.
 * They run under gcc and clang, with sanitizers, on x86-64, and on 64-bit ARM under qemu.
 *
 * To test this very file, with your compiler and on your CPU:
 *   cc -O2 -DSHA1DC_SELF_TEST sha1dc-fast.c -o self-test && ./self-test
 * That gives every kernel that the CPU can run a witness and a planted attack for each DV, and the
 * collision "SHA-1 is a Shambles" (Gaetan Leurent and Thomas Peyrin, 2020).
 *
 *
 * {{license}}
 */
#include "sha1dc-fast.h"

/* The C library's names must be declared before the core's are hidden. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#endif

/* A shared library shows only the interface, and calls the core directly. */
#if defined(__GNUC__) && defined(__ELF__)
#define HIDES_SYMBOLS
#pragma GCC visibility push(hidden)
#endif
