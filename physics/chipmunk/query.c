//go:build chipmunk && cgo

// Queries go to the indexes directly, because Chipmunk's own would also apply
// what each shape ignores.

#include <chipmunk/chipmunk_private.h>

#include "glue.h"

typedef struct {
	Scene *scene;
	uint32_t mask;
	cpVect from, to;
	double radius;
	cpBB box;
	bool atPoint;
	const cpShape *probe;
	Hit hit;
} Query;

static void refresh(Scene *scene) {
	if (!scene->stale) return;
	cpArray *awake = scene->space->dynamicBodies;
	for (int i = 0; i < awake->num; i++) cpSpaceReindexShapesForBody(scene->space, awake->arr[i]);
	scene->stale = false;
}

static bool holds(const cpShape *shape, cpVect point) {
	return !isChain(shape) && cpShapePointQuery(shape, point, NULL) <= 0;
}

// Chipmunk misses the ends of a capsule when a ray starts between the lines of its sides.
static void castAtEnds(const cpSegmentShape *capsule, const Query *q, cpSegmentQueryInfo *info) {
	cpVect ends[] = {capsule->ta, capsule->tb};
	for (int i = 0; i < 2; i++) {
		cpSegmentQueryInfo end = {.alpha = 1};
		CircleSegmentQuery((cpShape *)capsule, ends[i], capsule->r, q->from, q->to, q->radius, &end);
		if (end.shape && end.alpha <= info->alpha) *info = end;
	}
}

static cpFloat castAt(void *data, void *object, void *unused) {
	Query *q = data;
	const cpShape *shape = object;
	if (shape->sensor || !(shape->filter.categories & q->mask)) return q->hit.fraction;
	cpVect way = cpvsub(q->to, q->from);
	cpPointQueryInfo nearest;
	bool within = cpShapePointQuery(shape, q->from, &nearest) <= q->radius;
	if (within && (q->radius == 0 ? !isChain(shape) : isOneWay(shape) || cpvdot(nearest.gradient, way) >= 0)) return q->hit.fraction;
	cpSegmentQueryInfo info = {shape, nearest.point, nearest.gradient, 0};
	if (!within) cpShapeSegmentQuery(shape, q->from, q->to, q->radius, &info);
	const cpSegmentShape *segment = object;
	if (shape->klass->type == CP_SEGMENT_SHAPE && !isChain(shape)) castAtEnds(segment, q, &info);
	if (!info.shape) return q->hit.fraction;
	if (isChain(shape)) {
		cpVect front = cpvrperp(cpvnormalize(cpvsub(segment->tb, segment->ta)));
		if (q->radius == 0) info.normal = front;
		if (cpvdot(info.normal, way) >= 0 || cpvdot(info.normal, front) < 0) return q->hit.fraction;
	}
	if (!stops(shape, info.normal)) return q->hit.fraction;
	if (!q->hit.key || info.alpha < q->hit.fraction) q->hit = (Hit){keyOf(shape), shapeIndex(shape), info.point, info.normal, info.alpha};
	return q->hit.fraction;
}

static cpCollisionID castInBox(void *data, void *object, cpCollisionID id, void *unused) {
	castAt(data, object, NULL);
	return id;
}

Hit orreryCast(Scene *scene, cpVect from, cpVect to, double radius, uint32_t mask) {
	refresh(scene);
	Query q = {.mask = mask, .from = from, .to = to, .radius = radius, .hit.fraction = 1};
	if (radius > 0) {
		// The indexes' own segment queries know no radius.
		cpBB box = cpBBMerge(cpBBNewForCircle(from, radius), cpBBNewForCircle(to, radius));
		cpSpatialIndexQuery(scene->space->staticShapes, &q, box, castInBox, NULL);
		cpSpatialIndexQuery(scene->space->dynamicShapes, &q, box, castInBox, NULL);
		return q.hit;
	}
	cpSpatialIndexSegmentQuery(scene->space->staticShapes, &q, from, to, 1, castAt, NULL);
	cpSpatialIndexSegmentQuery(scene->space->dynamicShapes, &q, from, to, q.hit.fraction, castAt, NULL);
	return q.hit;
}

static cpCollisionID findAt(void *data, void *object, cpCollisionID id, void *unused) {
	Query *q = data;
	const cpShape *shape = object;
	if (shape->filter.categories & q->mask && cpBBIntersects(shape->bb, q->box) &&
	    (!q->atPoint || holds(shape, cpv(q->box.l, q->box.b))) && (!q->probe || cpShapesCollide(q->probe, shape).count > 0))
		orreryNote(&q->scene->found, (Note){.a = keyOf(shape)});
	return id;
}

static void find(Query q) {
	refresh(q.scene);
	q.scene->found.count = 0;
	cpSpatialIndexQuery(q.scene->space->staticShapes, &q, q.box, findAt, NULL);
	cpSpatialIndexQuery(q.scene->space->dynamicShapes, &q, q.box, findAt, NULL);
}

void orreryFind(Scene *scene, cpBB box, bool atPoint, uint32_t mask) {
	find((Query){.scene = scene, .mask = mask, .box = box, .atPoint = atPoint});
}

void orreryFindOverlaps(Scene *scene, Shape shape, const cpVect *points, cpVect at, double angle, uint32_t mask) {
	cpShape *probe = orreryNewShape(scene->space->staticBody, shape, points);
	find((Query){.scene = scene, .mask = mask, .box = cpShapeUpdate(probe, cpTransformRigid(at, angle)), .probe = probe});
	orreryFreeShape(probe);
}

void orreryFindMoving(Scene *scene) {
	scene->found.count = 0;
	cpArray *awake = scene->space->dynamicBodies;
	for (int i = 0; i < awake->num; i++) {
		cpBody *body = awake->arr[i];
		if (body->m_inv > 0 || body->w != 0 || !cpveql(body->v, cpvzero)) orreryNote(&scene->found, (Note){.a = ((Body *)body)->key});
	}
	for (int i = 0; i < scene->dozed.count; i++) orreryNote(&scene->found, scene->dozed.items[i]);
}
