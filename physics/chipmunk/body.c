//go:build chipmunk && cgo

#include "glue.h"

// orreryStep moves bodies itself.
static void stay(cpBody *body, cpFloat dt) {}

static void put(cpBody *body, State state) {
	cpBodySetPosition(body, state.position);
	cpBodySetAngle(body, state.angle);
	if (cpBodyGetType(body) == CP_BODY_TYPE_STATIC) return;
	cpBodySetVelocity(body, state.velocity);
	cpBodySetAngularVelocity(body, state.spin);
}

Body *orreryAddBody(Scene *scene, uint64_t key, cpBodyType type, double mass, double moment, bool neverSleeps, State state) {
	Body *added = calloc(1, sizeof(Body));
	if (!added) abort();
	added->key = key;
	added->neverSleeps = neverSleeps;
	cpBody *body = cpBodyInit(&added->body, mass, moment);
	cpBodySetType(body, type);
	cpBodySetPositionUpdateFunc(body, stay);
	if (type == CP_BODY_TYPE_DYNAMIC) cpBodySetVelocityUpdateFunc(body, orreryFall);
	put(body, state);
	cpSpaceAddBody(scene->space, body);
	return added;
}

static void removeShape(Scene *scene, cpShape *shape) {
	cpSpaceRemoveShape(scene->space, shape);
	cpShapeFree(shape);
}

void orreryRemoveBody(Scene *scene, Body *body) {
	while (body->body.shapeList) removeShape(scene, body->body.shapeList);
	cpSpaceRemoveBody(scene->space, &body->body);
	free(body);
}

void orreryRemoveShape(Scene *scene, Body *body, int index) {
	for (cpShape *shape = body->body.shapeList, *next; shape; shape = next) {
		next = shape->next;
		if (shapeIndex(shape) == index) removeShape(scene, shape);
	}
}

void orrerySetState(Scene *scene, Body *body, State state) {
	put(&body->body, state);
	if (cpBodyGetType(&body->body) == CP_BODY_TYPE_STATIC) cpSpaceReindexShapesForBody(scene->space, &body->body);
	else scene->stale = true;
}

static void addShape(Scene *scene, cpShape *added, Shape shape) {
	added->u = shape.friction;
	added->e = shape.restitution;
	added->sensor = shape.sensor;
	added->filter = cpShapeFilterNew(CP_NO_GROUP, shape.category, ~shape.ignores);
	added->userData = (cpDataPointer)((uintptr_t)shape.index << 1 | (shape.geometry == CHAIN));
	cpSpaceAddShape(scene->space, added);
}

void orreryAddShape(Scene *scene, Body *owner, Shape shape, const cpVect *points) {
	cpBody *body = &owner->body;
	switch (shape.geometry) {
	case CIRCLE:
		addShape(scene, cpCircleShapeNew(body, shape.radius, points[0]), shape);
		break;
	case CAPSULE:
		addShape(scene, cpSegmentShapeNew(body, points[0], points[1], shape.radius), shape);
		break;
	case POLYGON:
		addShape(scene, cpPolyShapeNewRaw(body, shape.count, points, 0), shape);
		break;
	case CHAIN:
		for (int i = 1; i + 2 < shape.count; i++) {
			cpShape *segment = cpSegmentShapeNew(body, points[i], points[i + 1], 0);
			cpSegmentShapeSetNeighbors(segment, points[i - 1], points[i + 2]);
			addShape(scene, segment, shape);
		}
	}
}
