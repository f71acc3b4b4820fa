package tidemark.server.faults;

import java.util.List;
import java.util.Random;

/** The requests to send during the faults, and the check of their outcomes. {@link FaultSuite} lists the workloads. */
interface FaultWorkload {
    /** One thing that a user does again and again. Many threads run it at once. */
    interface Activity {
        void perform(FaultClient client, Random random);
    }

    /** Called once, on a healthy cluster. */
    void prepare(FaultClient client);

    /** Each is performed against every node, a few times a second. */
    List<Activity> activities();

    /** Called once every request has ended and the cluster is healthy again, with a client of each node. */
    void check(List<FaultClient> clients, Report report);
}
