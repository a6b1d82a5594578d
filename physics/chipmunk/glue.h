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
	double linearDamping, angularDamping, gravityScale;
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

// Impact is a contact that closed fast as the last step began.
typedef struct {
	const cpArbiter *arbiter;
	Note shapes;
	cpVect point, normal;
	double speed, impulse;
} Impact;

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
	Impact *impacts;
	int impactCount, impactCapacity;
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
	double radius, friction, restitution, belt;
	cpVect oneWay; // of length one, or zero
	uint32_t category, ignores;
	bool sensor;
} Shape;

typedef struct {
	uint64_t key; // zero for a miss
	int shape;
	cpVect point, normal;
	double fraction;
} Hit;

// A Chipmunk shape's user data is a copy of its definition.
static inline const Shape *defOf(const cpShape *shape) { return shape->userData; }
static inline int shapeIndex(const cpShape *shape) { return defOf(shape)->index; }
static inline bool isChain(const cpShape *shape) { return defOf(shape)->geometry == CHAIN; }
static inline bool isOneWay(const cpShape *shape) { return !cpveql(defOf(shape)->oneWay, cpvzero); }

// stops reports whether a shape is solid where it has an outward normal.
static inline bool stops(const cpShape *shape, cpVect normal) {
	return !isOneWay(shape) || cpvdot(cpTransformVect(shape->body->transform, defOf(shape)->oneWay), normal) > 0.5;
}

static inline uint64_t keyOf(const cpShape *shape) { return ((Body *)shape->body)->key; }

void orreryNote(Notes *notes, Note note);

Scene *orreryNewScene(void);
void orreryFreeScene(Scene *scene);
void orreryStep(Scene *scene, double dt);
void orreryShift(Scene *scene, cpVect delta);
void orrerySetGravity(Scene *scene, Gravity gravity);
void orreryFall(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt);

Body *orreryAddBody(Scene *scene, Body def, cpBodyType type);
void orrerySetMass(Body *body, double mass, double moment, cpVect centre, State state);
void orreryRemoveBody(Scene *scene, Body *body);
void orrerySetState(Scene *scene, Body *body, State state);
void orreryAddShape(Scene *scene, Body *body, Shape shape, const cpVect *points);
void orreryRemoveShapes(Scene *scene, Body *body, int first, int last);
cpShape *orreryNewShape(cpBody *body, Shape shape, const cpVect *points);
void orreryFreeShape(cpShape *shape);
cpConstraint *orreryNewWinch(cpBody *a, cpBody *b, cpVect anchorA, cpVect anchorB, double speed, bool pushes);

Hit orreryCast(Scene *scene, cpVect from, cpVect to, double radius, uint32_t mask);
void orreryFindOverlaps(Scene *scene, Shape shape, const cpVect *points, cpVect at, double angle, uint32_t mask);
void orreryFind(Scene *scene, cpBB box, bool atPoint, uint32_t mask);
void orreryFindMoving(Scene *scene);

#endif
