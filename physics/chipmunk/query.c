//go:build chipmunk && cgo

// Queries go to the indexes directly, because Chipmunk's own would also apply
// what each shape ignores.

#include <chipmunk/chipmunk_private.h>

#include "glue.h"

typedef struct {
	Scene *scene;
	uint32_t mask;
	cpVect from, to;
	cpBB box;
	bool atPoint;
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
		CircleSegmentQuery((cpShape *)capsule, ends[i], capsule->r, q->from, q->to, 0, &end);
		if (end.shape && end.alpha <= info->alpha) *info = end;
	}
}

static cpFloat castAt(void *data, void *object, void *unused) {
	Query *q = data;
	const cpShape *shape = object;
	if (shape->sensor || !(shape->filter.categories & q->mask) || holds(shape, q->from)) return q->hit.fraction;
	cpSegmentQueryInfo info;
	cpShapeSegmentQuery(shape, q->from, q->to, 0, &info);
	const cpSegmentShape *segment = object;
	if (shape->klass->type == CP_SEGMENT_SHAPE && !isChain(shape)) castAtEnds(segment, q, &info);
	if (!info.shape) return q->hit.fraction;
	if (isChain(shape)) {
		info.normal = cpvrperp(cpvnormalize(cpvsub(segment->tb, segment->ta)));
		if (cpvdot(info.normal, cpvsub(q->to, q->from)) >= 0) return q->hit.fraction;
	}
	if (!q->hit.key || info.alpha < q->hit.fraction) q->hit = (Hit){keyOf(shape), shapeIndex(shape), info.normal, info.alpha};
	return q->hit.fraction;
}

Hit orreryRaycast(Scene *scene, cpVect from, cpVect to, uint32_t mask) {
	refresh(scene);
	Query q = {.mask = mask, .from = from, .to = to, .hit.fraction = 1};
	cpSpatialIndexSegmentQuery(scene->space->staticShapes, &q, from, to, 1, castAt, NULL);
	cpSpatialIndexSegmentQuery(scene->space->dynamicShapes, &q, from, to, q.hit.fraction, castAt, NULL);
	return q.hit;
}

static cpCollisionID findAt(void *data, void *object, cpCollisionID id, void *unused) {
	Query *q = data;
	const cpShape *shape = object;
	if (shape->filter.categories & q->mask && cpBBIntersects(shape->bb, q->box) &&
	    (!q->atPoint || holds(shape, cpv(q->box.l, q->box.b))))
		orreryNote(&q->scene->found, (Note){.a = keyOf(shape)});
	return id;
}

void orreryFind(Scene *scene, cpBB box, bool atPoint, uint32_t mask) {
	refresh(scene);
	scene->found.count = 0;
	Query q = {.scene = scene, .mask = mask, .box = box, .atPoint = atPoint};
	cpSpatialIndexQuery(scene->space->staticShapes, &q, box, findAt, NULL);
	cpSpatialIndexQuery(scene->space->dynamicShapes, &q, box, findAt, NULL);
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
