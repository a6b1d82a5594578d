//go:build chipmunk && cgo

#include "glue.h"

// orreryStep moves bodies itself.
static void stay(cpBody *body, cpFloat dt) {}

static void put(cpBody *body, State state) {
	cpBodySetAngle(body, state.angle);
	cpBodySetPosition(body, state.position);
	if (cpBodyGetType(body) == CP_BODY_TYPE_STATIC) return;
	cpBodySetVelocity(body, cpvadd(state.velocity, cpvmult(cpvperp(cpTransformVect(body->transform, body->cog)), state.spin)));
	cpBodySetAngularVelocity(body, state.spin);
}

Body *orreryAddBody(Scene *scene, Body def, cpBodyType type) {
	Body *added = calloc(1, sizeof(Body));
	if (!added) abort();
	*added = def;
	cpBody *body = cpBodyInit(&added->body, 1, 1);
	cpBodySetType(body, type);
	cpBodySetPositionUpdateFunc(body, stay);
	if (type == CP_BODY_TYPE_DYNAMIC) cpBodySetVelocityUpdateFunc(body, orreryFall);
	cpSpaceAddBody(scene->space, body);
	return added;
}

void orrerySetMass(Body *owner, double mass, double moment, cpVect centre, State state) {
	cpBody *body = &owner->body;
	if (cpBodyGetType(body) == CP_BODY_TYPE_DYNAMIC) {
		cpBodySetMass(body, mass);
		cpBodySetMoment(body, moment);
	}
	cpBodySetCenterOfGravity(body, centre);
	put(body, state);
}

void orreryFreeShape(cpShape *shape) {
	free(shape->userData);
	cpShapeFree(shape);
}

static void removeShape(Scene *scene, cpShape *shape) {
	cpSpaceRemoveShape(scene->space, shape);
	orreryFreeShape(shape);
}

void orreryRemoveBody(Scene *scene, Body *body) {
	while (body->body.shapeList) removeShape(scene, body->body.shapeList);
	cpSpaceRemoveBody(scene->space, &body->body);
	free(body);
}

void orreryRemoveShapes(Scene *scene, Body *body, int first, int last) {
	for (cpShape *shape = body->body.shapeList, *next; shape; shape = next) {
		next = shape->next;
		if (shapeIndex(shape) >= first && shapeIndex(shape) <= last) removeShape(scene, shape);
	}
}

void orrerySetState(Scene *scene, Body *body, State state) {
	put(&body->body, state);
	if (cpBodyGetType(&body->body) == CP_BODY_TYPE_STATIC) cpSpaceReindexShapesForBody(scene->space, &body->body);
	else scene->stale = true;
}

// orreryNewShape makes a convex shape, or the segment of a chain between its second and third points.
cpShape *orreryNewShape(cpBody *body, Shape shape, const cpVect *points) {
	cpShape *made;
	switch (shape.geometry) {
	case CIRCLE:
		made = cpCircleShapeNew(body, shape.radius, points[0]);
		break;
	case CAPSULE:
		made = cpSegmentShapeNew(body, points[0], points[1], shape.radius);
		break;
	case POLYGON:
		made = cpPolyShapeNewRaw(body, shape.count, points, 0);
		break;
	default:
		made = cpSegmentShapeNew(body, points[1], points[2], 0);
		cpSegmentShapeSetNeighbors(made, points[0], points[3]);
	}
	made->u = shape.friction;
	made->e = shape.restitution;
	made->sensor = shape.sensor;
	made->filter = cpShapeFilterNew(CP_NO_GROUP, shape.category, ~shape.ignores);
	if (!(made->userData = malloc(sizeof shape))) abort();
	*(Shape *)made->userData = shape;
	return made;
}

void orreryAddShape(Scene *scene, Body *body, Shape shape, const cpVect *points) {
	int pieces = shape.geometry == CHAIN ? shape.count - 3 : 1;
	for (int i = 0; i < pieces; i++) cpSpaceAddShape(scene->space, orreryNewShape(&body->body, shape, points + i));
}

// A winch is a slide joint that is always past a limit, and aims at a speed instead of at that limit.
static const cpConstraintClass *slide;
static cpConstraintClass winch;

static void aimWinch(cpConstraint *joint, cpFloat dt) {
	slide->preStep(joint, dt);
	((cpSlideJoint *)joint)->bias = joint->maxBias;
}

__attribute__((constructor)) static void defineWinch(void) {
	cpSlideJoint model = {0};
	slide = cpSlideJointInit(&model, NULL, NULL, cpvzero, cpvzero, 0, 0)->constraint.klass;
	winch = *slide;
	winch.preStep = aimWinch;
}

cpConstraint *orreryNewWinch(cpBody *a, cpBody *b, cpVect anchorA, cpVect anchorB, double speed, bool pushes) {
	double limit = pushes ? 1e100 : 0;
	cpConstraint *joint = cpSlideJointNew(a, b, anchorA, anchorB, limit, limit);
	joint->klass = &winch;
	joint->maxBias = pushes ? -speed : speed;
	return joint;
}
