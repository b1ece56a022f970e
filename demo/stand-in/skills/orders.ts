import { plain } from '../report.js';
import type { Move, Skill } from '../skill.js';

export const orders: Skill = {
  needs: ['getOrderStatus'],
  example: ['Where is order SO20241221001?', '订单 SO20241221001 到哪了？'],
  read: (clauses, { say }) =>
    clauses.flatMap((clause) => {
      const ids = clause.text.replace(/\bso[ -](?=\d)/g, 'so').match(/[a-z]{0,4}\d{5,}/g) ?? [];
      if (ids.length === 0 && !/order|订单/.test(clause.text)) return [];
      clause.understood = true;
      const moves = ids
        .map((id) => id.toUpperCase())
        .map((orderId): Move => ({
          call: { name: 'getOrderStatus', arguments: { orderId } },
          about: say(`Look up order ${orderId}`, `查询订单 ${orderId}`),
          done: ({ status, location, delivery }) =>
            plain(
              say(
                `Order ${orderId} is ${status}, at ${location}. Delivery is due on ${delivery}.`,
                `订单 ${orderId} 的状态：${status}，位置：${location}，预计 ${delivery} 送达。`,
              ),
            ),
        }));
      return { at: clause.at, plan: () => (ids.length > 0 ? moves : [say('Which order number?', '请告诉我订单号。')]) };
    }),
};
