// The part of the transcript that loads with a thread's first call.
export { QuestionMarker } from '../transcript/question-marker.js';
export { callAnnouncementOf } from './call-announcement.js';
export { callCard } from './call-card.js';
export { cardStyles as styles } from './cards.styles.js';
