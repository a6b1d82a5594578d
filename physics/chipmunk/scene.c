//go:build chipmunk && cgo

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <chipmunk/chipmunk_private.h>

#include "glue.h"

static void *grown(void *items, int *capacity, int needed, size_t size) {
	if (needed <= *capacity) return items;
	*capacity = 2 * needed;
	items = realloc(items, *capacity * size);
	if (!items) abort();
	return items;
}

void orreryNote(Notes *notes, Note note) {
	notes->items = grown(notes->items, &notes->capacity, notes->count + 1, sizeof(Note));
	notes->items[notes->count++] = note;
}

// A debug build of Chipmunk prints a banner as it makes its first space. Only
// C's stream is swapped: Go writes to the descriptor, and loses nothing.
static void spendBanner(void) {
#if defined(__GLIBC__) || defined(__APPLE__)
	FILE *real = stdout, *sink = fopen("/dev/null", "w");
	if (!sink) return;
	stdout = sink;
	cpSpaceFree(cpSpaceNew());
	stdout = real;
	fclose(sink);
#endif
}

static Note noteOf(const cpArbiter *arbiter, bool began) {
	const cpShape *a = arbiter->a, *b = arbiter->b;
	if (keyOf(a) > keyOf(b)) a = arbiter->b, b = arbiter->a;
	return (Note){keyOf(a), keyOf(b), shapeIndex(a), shapeIndex(b), began, a->sensor || b->sensor};
}

// Chipmunk's segments have two sides, and a chain has one.
static bool isBehind(const cpShape *shape, const cpShape *chain) {
	if (!isChain(chain)) return false;
	const cpSegmentShape *segment = (const cpSegmentShape *)chain;
	cpVect centre = cpBodyLocalToWorld(shape->body, shape->massInfo.cog);
	return cpvcross(cpvsub(segment->tb, segment->ta), cpvsub(centre, segment->ta)) > 0;
}

static cpBool begin(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
	Scene *scene = data;
	const cpShape *a = arbiter->a, *b = arbiter->b;
	bool meets = (a->body->m_inv > 0 || b->body->m_inv > 0) && !isBehind(a, b) && !isBehind(b, a);
	if (!a->sensor && !b->sensor) meets = meets && stops(a, arbiter->n) && stops(b, cpvneg(arbiter->n));
	arbiter->data = meets ? scene : NULL;
	if (meets) orreryNote(&scene->contacts, noteOf(arbiter, true));
	return meets;
}

// preSolve runs belts, and notes the contacts that close fast.
static cpBool preSolve(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
	const cpShape *a = arbiter->a, *b = arbiter->b;
	if (a->sensor || b->sensor) return true;
	arbiter->surface_vr = cpvmult(cpvperp(arbiter->n), defOf(a)->belt + defOf(b)->belt);
	Impact impact = {.arbiter = arbiter};
	for (int i = 0; i < arbiter->count; i++) {
		const struct cpContact *c = &arbiter->contacts[i];
		impact.speed = cpfmax(impact.speed, -normal_relative_velocity(a->body, b->body, c->r1, c->r2, arbiter->n));
		impact.point = cpvadd(impact.point, cpvmult(cpvadd(cpvadd(a->body->p, c->r1), cpvadd(b->body->p, c->r2)), 0.5 / arbiter->count));
	}
	if (impact.speed <= 1) return true;
	impact.shapes = noteOf(arbiter, true);
	impact.normal = keyOf(a) < keyOf(b) ? arbiter->n : cpvneg(arbiter->n);
	Scene *scene = data;
	scene->impacts = grown(scene->impacts, &scene->impactCapacity, scene->impactCount + 1, sizeof(Impact));
	scene->impacts[scene->impactCount++] = impact;
	return true;
}

static void separate(cpArbiter *arbiter, cpSpace *space, cpDataPointer scene) {
	if (arbiter->data) orreryNote(&((Scene *)scene)->contacts, noteOf(arbiter, false));
	arbiter->data = NULL;
}

Scene *orreryNewScene(void) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, spendBanner);
	Scene *scene = calloc(1, sizeof(Scene));
	if (!scene) abort();
	cpSpace *space = scene->space = cpSpaceNew();
	cpSpaceSetUserData(space, scene);
	// Chipmunk's defaults are for pixels. These are metres and seconds.
	cpSpaceSetCollisionSlop(space, 0.005);
	cpSpaceSetIdleSpeedThreshold(space, 0.02);
	cpSpaceSetSleepTimeThreshold(space, 0.5);
	// cpSpaceAddDefaultCollisionHandler would also look up wildcards for every pair.
	space->defaultHandler.beginFunc = begin;
	space->defaultHandler.preSolveFunc = preSolve;
	space->defaultHandler.separateFunc = separate;
	space->defaultHandler.userData = scene;
	return scene;
}

static void collect(cpBody *body, void *data) {
	Scene *scene = data;
	scene->listed = grown(scene->listed, &scene->listedCapacity, scene->listedCount + 1, sizeof(Body *));
	scene->listed[scene->listedCount++] = (Body *)body;
}

void orreryFreeScene(Scene *scene) {
	scene->listedCount = 0;
	cpSpaceEachBody(scene->space, collect, scene);
	cpSpaceFree(scene->space);
	// A joint is on the lists of both its bodies, so it is freed only once it is off both.
	for (int i = 0; i < scene->listedCount; i++) {
		cpBody *body = &scene->listed[i]->body;
		for (cpConstraint *joint = body->constraintList, *next; joint; joint = next) {
			next = cpConstraintNext(joint, body);
			if (joint->space) joint->space = NULL;
			else cpConstraintFree(joint);
		}
		for (cpShape *shape = scene->listed[i]->body.shapeList, *next; shape; shape = next) {
			next = shape->next;
			orreryFreeShape(shape);
		}
		free(scene->listed[i]);
	}
	free(scene->listed);
	free(scene->impacts);
	free(scene->contacts.items);
	free(scene->found.items);
	free(scene->dozed.items);
	free(scene);
}

void orrerySetGravity(Scene *scene, Gravity gravity) {
	if (!memcmp(&gravity, &scene->gravity, sizeof gravity)) return;
	scene->gravity = gravity;
	scene->listedCount = 0;
	cpSpaceEachBody(scene->space, collect, scene);
	for (int i = 0; i < scene->listedCount; i++) {
		if (scene->listed[i]->body.arbiterList || scene->listed[i]->body.constraintList) cpBodyActivate(&scene->listed[i]->body);
	}
}

void orreryFall(cpBody *body, cpVect unused, cpFloat damping, cpFloat dt) {
	const Gravity *g = &((Scene *)body->space->userData)->gravity;
	cpVect pull = g->uniform;
	if (g->surface != 0) {
		cpVect inward = cpvsub(g->centre, body->p);
		double ratio = g->radius / cpfmax(cpvlength(inward), g->radius);
		pull = cpvadd(pull, cpvmult(inward, g->surface / g->radius * ratio * ratio * ratio));
	}
	// Without contacts nothing would stop a slow body, so it must not sleep.
	bool adrift = !body->arbiterList && cpvlengthsq(body->v) + body->w * body->w > 1e-12;
	const Body *def = (Body *)body;
	cpBodyUpdateVelocity(body, cpvmult(pull, def->gravityScale), damping, dt);
	body->v = cpvmult(body->v, 1 / (1 + dt * def->linearDamping));
	body->w /= 1 + dt * def->angularDamping;
	if (adrift || def->neverSleeps) body->sleeping.idleTime = -INFINITY;
	else if (body->sleeping.idleTime < 0) body->sleeping.idleTime = 0;
}

static bool hasOverflowed(const cpBody *body) {
	return !(cpvlengthsq(body->v) + cpvlengthsq(body->v_bias) + body->w * body->w + body->w_bias * body->w_bias < 1e120);
}

// Chipmunk would abort the process at the body's next move.
static void haltIfOverflowed(cpBody *body, void *unused) {
	if (!hasOverflowed(body)) return;
	body->v = body->v_bias = cpvzero;
	body->w = body->w_bias = 0;
}

// Chipmunk moves bodies before it solves their contacts, which would let a body
// whose velocity is set every step walk through walls. So they move afterwards.
void orreryStep(Scene *scene, double dt) {
	cpArray *awake = scene->space->dynamicBodies;
	scene->listedCount = scene->dozed.count = 0;
	for (int i = 0; i < awake->num; i++) collect(awake->arr[i], scene);
	cpSpaceStep(scene->space, dt);
	for (int i = 0; i < scene->impactCount; i++) {
		Impact *impact = &scene->impacts[i];
		impact->impulse = fabs(cpvdot(cpArbiterTotalImpulse(impact->arbiter), impact->normal));
	}
	for (int i = 0; i < awake->num; i++) {
		// Through its contacts, an overflow reaches static bodies too.
		if (hasOverflowed(awake->arr[i])) cpSpaceEachBody(scene->space, haltIfOverflowed, NULL);
		cpBodyUpdatePosition(awake->arr[i], dt);
	}
	for (int i = 0; i < scene->listedCount; i++) {
		Body *body = scene->listed[i];
		if (!body->body.sleeping.root) continue;
		body->body.v = cpvzero;
		body->body.w = 0;
		orreryNote(&scene->dozed, (Note){.a = body->key});
	}
	scene->stale = true;
}

// cpBodySetPosition would wake the body.
static void shiftBody(cpBody *body, void *delta) {
	body->p = cpvsub(body->p, *(cpVect *)delta);
	body->transform.tx -= ((cpVect *)delta)->x;
	body->transform.ty -= ((cpVect *)delta)->y;
}

void orreryShift(Scene *scene, cpVect delta) {
	scene->gravity.centre = cpvsub(scene->gravity.centre, delta);
	cpSpaceEachBody(scene->space, shiftBody, &delta);
	cpSpaceReindexStatic(scene->space);
	scene->stale = true;
}
