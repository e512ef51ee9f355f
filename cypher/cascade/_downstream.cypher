// One step towards what rests on `x`: to an item that depends on it, or to the path that it is asserted at.
((x)-[e:DEPENDS_ON|AT]-(y) WHERE e.until = $open AND (type(e) = 'AT') = (startNode(e) = x))
