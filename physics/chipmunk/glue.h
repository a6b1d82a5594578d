//go:build chipmunk && cgo

// The C side of the engine. Each function does the whole of one scene call,
// because crossing from Go is slow. Go has validated every argument.
#ifndef ORRERY_GLUE_H
#define ORRERY_GLUE_H

#include <stdbool.h>
#include <stdint.h>

#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_structs.h>

typedef struct {
	cpBody body; // first, so that a cpBody pointer is also one to this
	uint64_t key;
	bool neverSleeps;
} Body;

// Note is a contact that began or ended, or with only a set, a key.
typedef struct {
	uint64_t a, b;
	int shapeA, shapeB;
	bool began, sensor;
} Note;

typedef struct {
	Note *items;
	int count, capacity;
} Notes;

typedef struct {
	cpVect uniform, centre;
	double surface, radius;
} Gravity;

typedef struct {
	cpSpace *space;
	Gravity gravity;
	Notes contacts; // since Go last emptied it
	Notes found;    // by the last query
	Body **listed; // room to list bodies while the space changes
	int listedCount, listedCapacity;
	Notes dozed; // fell asleep in the last step
	bool stale;  // bodies have moved since their shapes were indexed
} Scene;

typedef struct {
	cpVect position, velocity;
	double angle, spin;
} State;

typedef enum { CIRCLE, CAPSULE, POLYGON, CHAIN } Geometry;

typedef struct {
	Geometry geometry;
	int index, count;
	double radius, friction, restitution;
	uint32_t category, ignores;
	bool sensor;
} Shape;

typedef struct {
	uint64_t key; // zero for a miss
	int shape;
	cpVect normal;
	double fraction;
} Hit;

// A Chipmunk shape's user data is its index, shifted, over a bit that marks a chain.
static inline int shapeIndex(const cpShape *shape) { return (int)((uintptr_t)shape->userData >> 1); }
static inline bool isChain(const cpShape *shape) { return (uintptr_t)shape->userData & 1; }
static inline uint64_t keyOf(const cpShape *shape) { return ((Body *)shape->body)->key; }

void orreryNote(Notes *notes, Note note);

Scene *orreryNewScene(void);
void orreryFreeScene(Scene *scene);
void orreryStep(Scene *scene, double dt);
void orreryShift(Scene *scene, cpVect delta);
void orrerySetGravity(Scene *scene, Gravity gravity);
void orreryFall(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt);

Body *orreryAddBody(Scene *scene, uint64_t key, cpBodyType type, double mass, double moment, bool neverSleeps, State state);
void orreryRemoveBody(Scene *scene, Body *body);
void orrerySetState(Scene *scene, Body *body, State state);
void orreryAddShape(Scene *scene, Body *body, Shape shape, const cpVect *points);
void orreryRemoveShape(Scene *scene, Body *body, int index);

Hit orreryRaycast(Scene *scene, cpVect from, cpVect to, uint32_t mask);
void orreryFind(Scene *scene, cpBB box, bool atPoint, uint32_t mask);
void orreryFindMoving(Scene *scene);

#endif
